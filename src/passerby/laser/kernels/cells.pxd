# A view is any scanner's turn in cells of half a degree, so that two of them compare quickly.
# Its rows hold the range and place of each cell's nearest return and, in every second cell, the
# normal where the surface is flat. A range is infinite with no return, and 0 where none is swept.
cdef enum:
    CELLS = 720
    ROWS = 5

cdef enum:  # from a pointer to a cell
    RANGE = 0
    X = CELLS
    Y = 2 * CELLS
    NORMAL_X = 3 * CELLS
    NORMAL_Y = 4 * CELLS
