package chainmail.io.gaugefile;

import chainmail.io.study.Extents;
import chainmail.io.study.Theory;
import java.util.Optional;
import java.util.OptionalInt;

/** What the user knows about a file. Extents and colours are used only if the file omits them. */
public record FieldHints(Optional<Extents> lattice, OptionalInt colours, Checksums checksums) {
  public static final FieldHints NONE =
      new FieldHints(Optional.empty(), OptionalInt.empty(), Checksums.VERIFY);

  /** Some programs write a placeholder where the checksum belongs. */
  public enum Checksums {
    VERIFY,
    IGNORE
  }

  public static FieldHints of(Theory theory) {
    return new FieldHints(
        Optional.of(theory.storedExtents()), OptionalInt.of(theory.colours()), Checksums.VERIFY);
  }
}
