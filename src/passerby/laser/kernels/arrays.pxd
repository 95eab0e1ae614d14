# Names for the kernels' arrays, since `float[:, ::1]` is not a valid Python annotation.
ctypedef const float[::1] FloatsIn
ctypedef const float[:, ::1] FloatsIn2
ctypedef const float[:, :, ::1] FloatsIn3
ctypedef const double[:, ::1] DoublesIn2
ctypedef const double complex[::1] PlacesIn
ctypedef const int[::1] IntsIn
ctypedef const int[:, ::1] IntsIn2

ctypedef int[::1] Ints
ctypedef double complex[::1] Places
ctypedef int[:, ::1] Ints2
ctypedef float[:, ::1] Floats2
ctypedef double[:, ::1] Doubles2
