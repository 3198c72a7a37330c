"""The twin in C of containers.py, which says what each of these does."""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.string cimport memmove, memset

NO_NUMBER = -INT64_MAX

cdef enum:
    BUCKETS = 256
    FIRST_MEMO_BITS = 8
    COPIES_SPAN = 256


cdef void* _checked(void* memory) except NULL:
    if memory == NULL:
        raise MemoryError
    return memory


@cython.final
@cython.no_gc
cdef class Numbers:
    def __cinit__(self, Py_ssize_t size):
        self.at = <int64_t*>_checked(PyMem_Calloc(size, sizeof(int64_t)))
        self.size = size

    def __dealloc__(self):
        PyMem_Free(self.at)

    def to_list(self):
        return [self.at[place] for place in range(self.size)]


cdef class Stretch:
    pass


cdef Stretch NO_TOTALS = Stretch()
NO_TOTALS.lowest = 1


cdef class Slots:
    def __init__(self, Py_ssize_t cards, Py_ssize_t totals):
        self._width, self._mask = cards + 1, totals - 1
        self._stretches = [NO_TOTALS] * (self._width * totals)
        self._items = PySequence_Fast_ITEMS(self._stretches)  # The list never changes its size.

    cdef int put(self, Py_ssize_t card, int64_t total, Stretch stretch) except -1:
        self._stretches[(total & self._mask) * self._width + card + 1] = stretch
        return 0


cdef struct Keyed:
    uint64_t key
    short card


@cython.final
@cython.no_gc
cdef class Pile:
    def __cinit__(self, int capacity):
        self.cards = <short*>_checked(PyMem_Malloc(capacity * sizeof(short)))
        self.capacity = capacity

    def __dealloc__(self):
        PyMem_Free(self.cards)

    cpdef list to_list(self):
        return [self.cards[place] for place in range(self.size)]

    cdef tuple named(self, tuple names):
        cdef tuple cards = PyTuple_New(self.size)
        cdef Py_ssize_t place
        for place in range(self.size):
            name = names[self.cards[place]]
            Py_INCREF(name)
            PyTuple_SET_ITEM(cards, place, name)
        return cards

    cpdef int set_cards(self, cards) except -1:
        cdef int place
        if len(cards) > self.capacity:
            raise ValueError("more cards than the pile has room for")
        self.size = len(cards)
        for place in range(self.size):
            self.cards[place] = cards[place]
        return 0

    cpdef int lay_copies(self, int card, Pile pile) noexcept:
        cdef int copies = self.count(card)
        for _ in range(copies):
            self.lay(card, pile)
        return copies

    cpdef void put_under(self, Pile pile) noexcept:
        memmove(pile.cards + self.size, pile.cards, pile.size * sizeof(short))
        memcpy(pile.cards, self.cards, self.size * sizeof(short))
        pile.size += self.size
        self.size = 0

    cpdef void take_all(self, Pile pile) noexcept:
        cdef int counts[BUCKETS]
        cdef int place, card = 0
        memset(counts, 0, sizeof(counts))
        self.size, pile.size = pile.size, 0
        for place in range(self.size):
            counts[pile.cards[place]] += 1
        for place in range(self.size):
            while counts[card] == 0:
                card += 1
            counts[card] -= 1
            self.cards[place] = card

    cpdef void take_all_but_top(self, Pile pile) noexcept:
        pile.size -= 1
        self.take_all(pile)
        pile._add(pile.cards[self.size])

    cpdef int order_by(self, bytes keys) except -1:
        """Counts by each key's first byte, which leaves little for an insertion sort to do."""
        cdef const unsigned char* data = keys
        cdef int starts[BUCKETS + 1]
        cdef int place, at, byte
        cdef Keyed item
        if len(keys) != 8 * self.size:
            raise ValueError("each card needs a key of 8 bytes")
        cdef Keyed* items = <Keyed*>_checked(PyMem_Malloc(self.size * sizeof(Keyed)))
        memset(starts, 0, sizeof(starts))
        for place in range(self.size):
            starts[data[8 * place] + 1] += 1
        for byte in range(BUCKETS):
            starts[byte + 1] += starts[byte]
        for place in range(self.size):
            item = Keyed(0, self.cards[place])
            for byte in range(8):
                item.key = item.key << 8 | data[8 * place + byte]
            items[starts[data[8 * place]]] = item
            starts[data[8 * place]] += 1
        for place in range(1, self.size):
            item, at = items[place], place
            while at > 0 and items[at - 1].key > item.key:
                items[at] = items[at - 1]
                at -= 1
            items[at] = item
        for place in range(self.size):
            self.cards[self.size - 1 - place] = items[place].card
        PyMem_Free(items)
        return 0


cdef class Dealer:
    cpdef Dealer copy(self):
        raise NotImplementedError

    cpdef Pile new_pile(self, int capacity):
        return Pile.__new__(Pile, capacity)

    cdef int shuffle(self, Pile stock) except -1:
        self.shuffles += 1
        return 0

    cdef int pick_starter(self, list seats_in) except -1:
        return seats_in[0]

    cdef void give(self, Pile stock, Pile hand, int count, int stride) noexcept:
        cdef int place, kept = stock.size - 1 - (count - 1) * stride, until_next = 0
        if count == 0:
            return
        for place in range(kept, stock.size):
            if until_next == 0:
                hand._insert(stock.cards[place])
                until_next = stride
            else:
                stock.cards[kept] = stock.cards[place]
                kept += 1
            until_next -= 1
        stock.size -= count

    cdef int turn_up(self, Pile stock, Pile discards) noexcept:
        stock.size -= 1
        discards._add(stock.cards[stock.size])
        return stock.cards[stock.size]


@cython.final
cdef class QuickDealer(Dealer):
    def __cinit__(self):
        cdef int card
        for card in range(BUCKETS):
            self._multipliers[card] = self._mixed((card + 1) * 0x9E3779B97F4A7C15ULL) | 1

    cpdef void restart(self, uint64_t key, uint64_t number) noexcept:
        self._state, self.shuffles = self._mixed(key + number * 0x9E3779B97F4A7C15ULL), 0

    cdef int pick_starter(self, list seats_in) except -1:
        return seats_in[self.below(len(seats_in))]

    cdef void give(self, Pile stock, Pile hand, int count, int stride) noexcept:
        for _ in range(count):
            hand._add(self._take(stock))

    cdef int turn_up(self, Pile stock, Pile discards) noexcept:
        cdef int card = self._take(stock)
        discards._add(card)
        return card


cdef int _place_of(str name) except -1:
    cdef Variables probe = Variables()
    setattr(probe, name, 1)
    return [(&probe.total)[place] for place in range(VARIABLES)].index(1)


@cython.final
cdef class Memo:
    """Open addressing. `_values` owns what the entries point to, where the collector sees it."""

    def __cinit__(self, dict spans):
        """A key is a number whose digits are the values, in a second word if one is too few."""
        low, high = <object>1, <object>COPIES_SPAN
        for name, span in spans.items():
            if low * span <= 0x10000000000000000:
                self._digits[self._count] = Digit(_place_of(name), low, 0)
                low *= span
            elif high * span <= 0x10000000000000000:
                self._digits[self._count] = Digit(_place_of(name), 0, high)
                high *= span
            else:
                raise ValueError("these variables do not fit in a key")
            self._count += 1
        self.clear()

    def __dealloc__(self):
        PyMem_Free(self._entries)

    cpdef int put(self, Variables variables, int copies, value) except -1:
        cdef Entry key = self._key(variables, copies)
        if 4 * <uint64_t>self.size > self._mask:
            self._resize(64 - self._shift + 1)
        self._values.append(value)
        key.value = <PyObject*>value
        self._probe(key.low, key.high)[0] = key
        self.size += 1
        self._last = key
        return 0

    cpdef int clear(self) except -1:
        self.size, self._last.value = 0, NULL
        self._resize(FIRST_MEMO_BITS)
        self._values = []
        return 0

    cdef int _resize(self, int bits) except -1:
        cdef Entry* old = self._entries
        cdef uint64_t place, old_places = self._mask + 1 if self.size else 0
        self._entries = <Entry*>_checked(PyMem_Calloc(1ULL << bits, sizeof(Entry)))
        self._mask, self._shift = (1ULL << bits) - 1, 64 - bits
        for place in range(old_places):
            if old[place].value != NULL:
                self._probe(old[place].low, old[place].high)[0] = old[place]
        PyMem_Free(old)
        return 0
