# A Tempita template, which hatch_build.py fills in with the fields of the declarations.
cimport cython
from libc.stdint cimport int64_t

cdef enum:
    VARIABLES = {{len(variables)}}


# Memo reads these as an array, so they have one type, and nothing stands between them.
cdef class Variables:
    cdef public int64_t {{", ".join(variables)}}

{{for record, base, inherited, own in states}}

cdef class {{record}}({{base}}):
    {{for name, kind in own.items()}}
    cdef public {{"bint" if kind == "bool" else "int64_t"}} {{name}}
    {{endfor}}

    @cython.final
    cdef inline void copy_state(self, {{record}} other) noexcept:
        {{for name in [*inherited, *own]}}
        self.{{name}} = other.{{name}}
        {{endfor}}
{{endfor}}


# Small types, so that more plays stay in the processor's cache.
cdef class Requests:
    {{for name, kind in requests.items()}}
    cdef {{"char" if kind == "bool" else "int"}} {{name}}
    {{endfor}}

    @cython.final
    cdef inline int copy_requests(self, outcome) except -1:
        {{for name in requests}}
        self.{{name}} = outcome.{{name}}
        {{endfor}}
        return 0
