package chainmail.executor.solver;

import chainmail.executor.lattice.Argument;
import chainmail.executor.lattice.Code;
import chainmail.executor.lattice.Cost;
import chainmail.executor.lattice.Domain;
import chainmail.executor.lattice.Field;
import chainmail.executor.lattice.Mask;

/**
 * An operator in the form that solvers fuse their own work into. In the kernels it is a struct with
 * a type {@code Quarks}, a member {@code in} of that type, and {@code operator()(site)}, which
 * returns the operator times {@code in} at that site.
 */
public interface Stencil {
  String type();

  /** Of one site, without storing the result. */
  Cost cost();

  /** A kernel that takes the struct, with the file that defines it and blocks that suit it. */
  Code within(Code kernel);

  /** Where the result lives. */
  Domain domain(Sense sense);

  /** Launches whatever must come first, and returns the struct. */
  Argument on(Field in, Sense sense, Mask mask);
}
