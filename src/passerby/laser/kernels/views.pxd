cdef int cell_of(double x, double y) noexcept
