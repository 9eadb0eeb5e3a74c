#include "device/launch.cuh"

INLINE void storeTotal(Totals<1> total, double* to) { to[total.chain * Word(total.bands) + total.band] = total.value[0]; }
