// Random numbers without state: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11).
#include "lattice/algebra.cuh"

INLINE Array<unsigned, 4> philox(Array<unsigned, 4> counter, unsigned key0, unsigned key1) {
  UNROLL for (int i = 0; i < 10; i++) {
    const unsigned long long a = 0xD2511F53ull * counter[0], b = 0xCD9E8D57ull * counter[2];
    counter = {{unsigned(b >> 32) ^ counter[1] ^ key0, unsigned(b), unsigned(a >> 32) ^ counter[3] ^ key1, unsigned(a)}};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return counter;
}

// The numbers of one site or link. The counter is (site, chain, trajectory, stream | link | draw),
// with 16, 2 and 14 bits in its last word.
struct Random {
  unsigned key0, key1;
  Array<unsigned, 4> counter;

  // Two numbers, uniform in (0, 1).
  INLINE Array<double, 2> uniforms() {
    const Array<unsigned, 4> bits = philox(counter, key0, key1);
    counter[3]++;
    const auto unit = [](unsigned high, unsigned low) { return (double(Word(high) << 20 | low >> 12) + 0.5) * 0x1p-52; };
    return {{unit(bits[0], bits[1]), unit(bits[2], bits[3])}};
  }

  // Density exp(-|z|^2), by Box and Muller.
  BULKY Complex<double> gaussian() {
    const Array<double, 2> u = uniforms();
    return sqrt(-log(u[0])) * Complex<double>{cos(2 * pi * u[1]), sin(2 * pi * u[1])};
  }

  // Fills each pair of reals with one such z.
  template <class Value> INLINE Value gaussians() {
    Value value;
    ROLLED for (int k = 0; k < realsIn<Value>; k += 2) {
      const Complex<double> z = gaussian();
      realAt(value, k) = z.re;
      if (k + 1 < realsIn<Value>) realAt(value, k + 1) = z.im;
    }
    return value;
  }
};

// One purpose's random numbers for the current trajectory of every chain. Mirrors RandomSource.java.
struct RandomStream {
  struct Seed {
    unsigned key0, key1, chain, trajectory;
  };

  const Seed* seeds;
  Word stream;

  INLINE Random at(int chain, unsigned site, int axis = 0) const {
    const Seed seed = seeds[chain];
    return {seed.key0, seed.key1, {{site, seed.chain, seed.trajectory, unsigned(stream << 16 | axis << 14)}}};
  }
};
