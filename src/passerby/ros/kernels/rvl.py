"""RVL, the run-length and variable-length coding of depth images (Wilson 2017)."""

import cython
from cython.cimports.passerby.ros.kernels.arrays import BytesIn, Pixels


def decode_rvl(data: BytesIn, pixels: Pixels) -> bool:
    """Fill `pixels`, which start as zeros. False if the data ends early or overruns them.

    The data is a count of zeros, a count of readings and each reading's difference from the one
    before, over and over.
    """
    nibble: cython.Py_ssize_t = 0
    done: cython.Py_ssize_t = 0
    reading: cython.longlong = 0
    while done < pixels.shape[0]:
        zeros: cython.longlong = _number(data, cython.address(nibble))
        readings: cython.longlong = _number(data, cython.address(nibble))
        if zeros < 0 or readings < 0 or zeros + readings > pixels.shape[0] - done:
            return False
        done += zeros
        for _ in range(readings):
            zigzag: cython.longlong = _number(data, cython.address(nibble))
            if zigzag < 0:
                return False
            reading = (reading + ((zigzag >> 1) ^ -(zigzag & 1))) & 0xFFFF
            pixels[done] = reading
            done += 1
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _number(data: BytesIn, position: cython.p_Py_ssize_t) -> cython.longlong:
    """The next number, or -1. A nibble holds three of its bits, and a flag for more to come."""
    number: cython.longlong = 0
    shift: cython.int = 0
    while shift < 33:
        at: cython.Py_ssize_t = position[0]
        # Nibbles run from the top of each little-endian 32-bit word.
        byte: cython.Py_ssize_t = (at >> 1) ^ 3
        if byte >= data.shape[0]:
            break
        nibble: cython.longlong = data[byte] >> (0 if at & 1 else 4)
        position[0] = at + 1
        number |= (nibble & 7) << shift
        if not nibble & 8:
            return number
        shift += 3
    return -1
