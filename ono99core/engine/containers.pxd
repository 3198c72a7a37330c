# What is inline stands here, so that the other modules can inline it too.
cimport cython
from cpython.object cimport PyObject
from libc.math cimport pow, sqrt
from libc.stdint cimport INT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy

from .records cimport VARIABLES, Variables

cdef enum:
    LOT_BITS = 17


@cython.final
@cython.no_gc
cdef class Numbers:
    cdef int64_t* at
    cdef Py_ssize_t size


cdef class Stretch:
    cdef public int64_t lowest, highest, at_zero, slope
    cdef public bint is_a_number


cdef class Slots:
    cdef list _stretches
    cdef PyObject** _items
    cdef Py_ssize_t _width, _mask

    cdef int put(self, Py_ssize_t card, int64_t total, Stretch stretch) except -1

    @cython.final
    cdef inline PyObject* _at(self, Py_ssize_t card, int64_t total) noexcept:
        return self._items[(total & self._mask) * self._width + card + 1]

    @cython.final
    cdef inline object get(self, Py_ssize_t card, int64_t total):
        cdef PyObject* held = self._at(card, total)
        if (<Stretch>held).lowest <= total <= (<Stretch>held).highest:
            return <object>held
        return None

    @cython.final
    cdef inline int64_t number(self, Py_ssize_t card, int64_t total) noexcept:
        cdef PyObject* held = self._at(card, total)
        if (<Stretch>held).lowest <= total <= (<Stretch>held).highest:
            if (<Stretch>held).is_a_number:
                return (<Stretch>held).at_zero + (<Stretch>held).slope * total
        return -INT64_MAX


@cython.final
@cython.no_gc
cdef class Pile:
    cdef short* cards
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity

    cpdef list to_list(self)
    cdef tuple named(self, tuple names)
    cpdef int set_cards(self, cards) except -1
    cpdef int lay_copies(self, int card, Pile pile) noexcept
    cpdef void put_under(self, Pile pile) noexcept
    cpdef void take_all(self, Pile pile) noexcept
    cpdef void take_all_but_top(self, Pile pile) noexcept
    cpdef int order_by(self, bytes keys) except -1

    cdef inline void fill_from(self, Pile other) noexcept:
        memcpy(self.cards, other.cards, other.size * sizeof(short))
        self.size = other.size

    cdef inline void clear(self) noexcept:
        self.size = 0

    cdef inline void sort(self) noexcept:
        cdef Py_ssize_t place, size = self.size
        self.size = 0
        for place in range(size):
            self._insert(self.cards[place])

    cdef inline int count(self, int card) noexcept:
        cdef int copies = 0, place
        for place in range(self.size):
            copies += self.cards[place] == card
        return copies

    cdef inline void lay(self, int card, Pile pile) noexcept:
        """Which place the card leaves cannot be foreseen, so this does not branch on it."""
        cdef short* cards = self.cards
        cdef Py_ssize_t place
        cdef short held, following, is_past = 0
        self.size -= 1
        for place in range(self.size):
            held, following = cards[place], cards[place + 1]
            is_past |= -(held == card)
            cards[place] = held ^ ((held ^ following) & is_past)
        pile._add(card)

    cdef inline void _add(self, int card) noexcept:
        self.cards[self.size] = card
        self.size += 1

    cdef inline void _insert(self, int card) noexcept:
        cdef short* cards = self.cards
        cdef Py_ssize_t place
        cdef int held
        for place in range(self.size):
            held = cards[place]
            cards[place] = min(held, card)
            card = max(held, card)
        self._add(card)


cdef class Dealer:
    cdef public int64_t shuffles

    cpdef Dealer copy(self)
    cpdef Pile new_pile(self, int capacity)
    cdef int shuffle(self, Pile stock) except -1
    cdef int pick_starter(self, list seats_in) except -1
    cdef void give(self, Pile stock, Pile hand, int count, int stride) noexcept
    cdef int turn_up(self, Pile stock, Pile discards) noexcept


@cython.final
cdef class QuickDealer(Dealer):
    cdef uint64_t _state
    cdef uint64_t _multipliers[256]

    cpdef void restart(self, uint64_t key, uint64_t number) noexcept

    cdef inline void advance(self) noexcept:
        self._state = self._state * 0xD1342543DE82EF95ULL + 1

    cdef inline Py_ssize_t below(self, uint64_t bound) noexcept:
        self.advance()
        return (self._state >> 32) * bound >> 32

    cdef inline uint64_t _mixed(self, uint64_t bits) noexcept:
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
        return bits ^ bits >> 31

    cdef inline int64_t lot(self, Py_ssize_t card) noexcept:
        return self._state * self._multipliers[card] >> 64 - LOT_BITS

    cdef inline int64_t highest_lot(self, Py_ssize_t card, int64_t lots) noexcept:
        cdef double fraction = (self._state * self._multipliers[card] >> 32) / 4294967296.0
        cdef double root = sqrt(fraction) if lots == 2 else pow(fraction, 1.0 / lots)
        return <int64_t>(root * (1 << LOT_BITS))

    cdef inline int _take(self, Pile stock) noexcept:
        cdef Py_ssize_t place = self.below(stock.size)
        cdef int card = stock.cards[place]
        stock.size -= 1
        stock.cards[place] = stock.cards[stock.size]
        return card


# A variable's place among the others, and its weight in each word of a key.
cdef struct Digit:
    Py_ssize_t place
    uint64_t low, high

cdef struct Entry:
    uint64_t low, high
    PyObject* value


@cython.final
cdef class Memo:
    cdef readonly int size
    cdef int _count, _shift
    cdef Digit _digits[VARIABLES]
    cdef Entry* _entries
    cdef Entry _last
    cdef uint64_t _mask
    cdef list _values

    cpdef int put(self, Variables variables, int copies, value) except -1
    cpdef int clear(self) except -1
    cdef int _resize(self, int bits) except -1

    cdef inline Entry* _probe(self, uint64_t low, uint64_t high) noexcept:
        """The entry with this key, or else the free one where it belongs."""
        cdef uint64_t place = (low * 31 + high) * 0x9E3779B97F4A7C15ULL >> self._shift
        cdef Entry* entry
        while True:
            entry = &self._entries[place]
            if (entry.low == low and entry.high == high) or entry.value == NULL:
                return entry
            place = (place + 1) & self._mask

    cdef inline Entry _key(self, Variables variables, int copies) noexcept:
        cdef Entry key = Entry(0, copies, NULL)
        cdef Py_ssize_t index
        cdef uint64_t value
        for index in range(self._count):
            value = (&variables.total)[self._digits[index].place]
            key.low += value * self._digits[index].low
            key.high += value * self._digits[index].high
        return key

    cdef inline object get(self, Variables variables, int copies):
        cdef Entry key = self._key(variables, copies)
        # These variables seldom change from one move to the next.
        if key.low != self._last.low or key.high != self._last.high or self._last.value == NULL:
            self._last = self._probe(key.low, key.high)[0]
        return None if self._last.value == NULL else <object>self._last.value
