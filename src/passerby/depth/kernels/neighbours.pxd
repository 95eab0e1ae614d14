cimport cython

from passerby.depth.kernels.arrays cimport Floats2, FloatsIn2, Ints


@cython.final
cdef class Neighbours:
    cdef readonly Ints ends
    cdef readonly Ints others
    cdef Floats2 axes
    cdef float radius
    cdef readonly Py_ssize_t count

    cpdef find(self, FloatsIn2 points)
