#include "device/launch.cuh"
#include "wilson/hop.cuh"

// Re left† H right for the two temporal hops of D: H+ reads right(x + 0), and H- reads right(x - 0).
template <class Rep>
INLINE Sums<2> temporalHops(Site x, Links<Double, Rep> U, const WilsonCouplings<double>* couplings, Spinors<Double, Rep::d> left,
                            Spinors<Double, Rep::d> right) {
  const auto forwards = hopFrom<0, +1>(U, couplings[x.chain], right, x);
  const auto backwards = hopFrom<0, -1>(U, couplings[x.chain], right, x);
  return {{dot(left(x), forwards), dot(left(x), backwards)}};
}
