package chainmail.executor.staggered;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.executor.TestDevice;
import chainmail.executor.validation.Comparison;
import chainmail.executor.validation.ReferenceCase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MILC's links, propagators and forces, stage by stage. */
class MilcCasesTest {
  static List<ReferenceCase> cases() {
    return ReferenceCase.exactUnder(Path.of("conf/validation/milc"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void everyEntryAgrees(ReferenceCase reference) {
    assertThat(reference.check(TestDevice.get(), line -> {}))
        .isNotEmpty()
        .allMatch(Comparison::passed);
  }
}
