package chainmail.io.study;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CentreTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 | flavours = 0                                 | antiperiodic    | 3 | []
          3 | flavours = 2, representation = adjoint       | antiperiodic    | 3 | []
          2 | flavours = 2, representation = symmetric     | periodic        | 2 | []
          3 | flavours = 2                                 | antiperiodic    | 1 | [0]
          3 | flavours = 2, action = staggered             | antiperiodic    | 1 | [0]
          2 | flavours = 2                                 | periodic        | 1 | [180]
          3 | flavours = 1                                 | periodic        | 1 | [120, -120]
          3 | flavours = 2                                 | { theta = 1 }   | 1 | [120]
          3 | flavours = 2, representation = symmetric     | { theta = 1 }   | 1 | [-120]
          4 | flavours = 2, representation = antisymmetric | antiperiodic    | 2 | [0, 180]
          4 | flavours = 2, representation = symmetric     | periodic        | 2 | [90, -90]
          """)
  void seaFavoursTheSectorsInWhichItIsMostNearlyAntiperiodic(
      int colours, String quark, String time, int unbroken, String degrees) {
    Centre centre =
        centre(colours, "fermions = [{ mass = 0.1, " + quark + " }], fermion_boundary.t = " + time);
    assertThat(centre.unbrokenOrder()).isEqualTo(unbroken);
    assertThat(degrees(centre, 0)).hasToString(degrees);
  }

  @Test
  void endsTakeAwayTheSectorsOfTimeAndFixedLinksThoseOfSpace() {
    String quarks = "fermions = [{ mass = 0.1, flavours = 2 }], boundary.time = ";
    assertThat(degrees(centre(2, quarks + "open"), 0)).isEmpty();
    assertThat(degrees(centre(2, quarks + "open"), 1)).containsExactly(180L);
    assertThat(degrees(centre(2, quarks + "open-sf"), 1)).isEmpty();
  }

  @Test
  void lighterQuarksWinWhereTwoRepresentationsDisagree() {
    String quarks =
        "fermions = [{ flavours = 2, mass = %s }, { flavours = 2, mass = %s, representation = antisymmetric }]";
    assertThat(degrees(centre(4, quarks.formatted(0, 2)), 1)).containsExactly(180L);
    assertThat(degrees(centre(4, quarks.formatted(2, 0)), 1)).containsExactly(90L, -90L);
  }

  private static Centre centre(int colours, String rest) {
    return new Centre(
        Theory.parse("lattice = 4x4x4x4, beta = 6, colours = " + colours + ", " + rest));
  }

  private static List<Long> degrees(Centre centre, int axis) {
    return centre.favouredPhases(axis).stream()
        .map(phi -> Math.round(Math.toDegrees(phi)))
        .toList();
  }
}
