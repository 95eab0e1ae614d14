from passerby.depth.kernels.arrays cimport FloatsIn2, Ints, IntsIn


cdef inline double dot(const double* a, const double* b) noexcept:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


cdef inline void cross(const double* a, const double* b, double* result) noexcept:
    for k in range(3):
        result[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]


cdef inline int bin_of(double share, int bins) noexcept:
    """Which of `bins` equal parts of 0 to 1 holds `share`. NaN is in the first."""
    return <int>min(share * bins, bins - 1) if share > 0 else 0


cdef void principal_axes(double* scatter, double* spreads, double* axes) noexcept
cdef Ints layer_sizes(FloatsIn2 points, FloatsIn2 normals, IntsIn layer_of, int layers)
