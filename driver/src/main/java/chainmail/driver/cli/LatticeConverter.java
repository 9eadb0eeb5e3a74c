package chainmail.driver.cli;

import chainmail.io.study.Extents;
import java.util.stream.IntStream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The value of {@code --lattice}. */
final class LatticeConverter implements ITypeConverter<Extents> {
  private static final int LONGEST = 99_999;

  @Override
  public Extents convert(String text) {
    return Extents.parse(text)
        .filter(
            e -> e.shortest() > 0 && IntStream.range(0, 4).allMatch(mu -> e.along(mu) <= LONGEST))
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "expected four positive extents TxXxYxZ, such as 16x8x8x8, not '"
                        + text
                        + "'"));
  }
}
