// C_G = Re tr[G S G† g5 S† g5] = Re tr[Gamma S Gamma† S†] with Gamma = g5 G, for one colour of the source.
#include "device/launch.cuh"
#include "wilson/spin.cuh"

// Re tr[sink S source† S†], where S[s] is the column of the propagator with source spin s.
template <int d> BULKY double contraction(const Array<Spinor<double, d>, 4>& S, SpinMatrix sink, SpinMatrix source) {
  double sum = 0;
  ROLLED for (int b = 0; b < 4; b++)
    ROLLED for (int s = 0; s < 4; s++)
      sum += timesI(inner(S[b][s], S[source.column[b]][sink.column[s]]), sink.power[s] + 3 * source.power[b]).re;
  return sum;
}

// pion, rho, axial_pseudoscalar, scalar, pion_axial, rho_tensor, a1, b1, vector_charge
template <int d> INLINE Sums<9> contractMesons(Site x, Array<Spinors<Double, d>, 4> columns) {
  const Array<Spinor<double, d>, 4> S{{columns[0](x), columns[1](x), columns[2](x), columns[3](x)}};
  const auto channel = [&](SpinMatrix g) { return contraction(S, g, g); };
  const auto vectorChannel = [&](SpinMatrix g) { return (channel(g * gamma(1)) + channel(g * gamma(2)) + channel(g * gamma(3))) / 3; };
  constexpr SpinMatrix g0 = gamma(0), g5 = gamma5(), one = g5 * g5;
  return {{channel(one), vectorChannel(g5), -contraction(S, g0, one), channel(g5), channel(g0), vectorChannel(g5 * g0),
           vectorChannel(one), vectorChannel(g0), channel(g5 * g0)}};
}
