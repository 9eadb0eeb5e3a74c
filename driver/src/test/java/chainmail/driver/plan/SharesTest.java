package chainmail.driver.plan;

import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.TestStudy;
import chainmail.executor.measure.MeasurementKinds;
import chainmail.io.ensemble.Ensemble;
import chainmail.io.ensemble.StudyReader;
import chainmail.io.store.Group;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest {
  private static List<Ensemble> ensembles(String text) {
    return new StudyReader(MeasurementKinds.ALL).parse(TestStudy.GAUGE + text).ensembles();
  }

  @Test
  void sharesHaveEqualCostAndKeepShapesTogether() {
    List<Integer> costs = List.of(1, 4, 1, 4, 1, 1);

    assertThat(Shares.balance(costs, 3, cost -> cost, cost -> cost))
        .containsExactly(List.of(1, 1, 1, 1), List.of(4), List.of(4));
    assertThat(Shares.balance(List.of(1, 100), 5, cost -> 0, cost -> cost))
        .containsExactly(List.of(1), List.of(100));
  }

  @Test
  void partsKeepTheOrderAndTheLimit() {
    for (int items = 0; items < 40; items++) {
      List<Integer> all = IntStream.range(0, items).boxed().toList();
      for (int limit = 1; limit < 12; limit++) {
        int largest = limit;
        List<List<Integer>> parts = Shares.split(all, largest);
        assertThat(parts)
            .hasSize((items + largest - 1) / largest)
            .allMatch(p -> p.size() <= largest);
        assertThat(parts.stream().flatMap(List::stream).toList()).isEqualTo(all);
      }
    }
  }

  @Test
  void groupsFillAGpuAtMostAndNeverChange() {
    String lattice = "theory.lattice = 8x8x8x8, chains = ";
    List<Group> first = Groups.extend(List.of(), ensembles(lattice + 512), 1);
    assertThat(first).hasSize(8).allMatch(group -> group.chains() == 64);
    assertThat(Groups.extend(List.of(), ensembles(lattice + 512), 32)).hasSize(128);
    assertThat(Groups.extend(first, ensembles(lattice + 10), 32)).isEqualTo(first);

    assertThat(Groups.extend(List.of(), ensembles(lattice + "512, theory.colours = 6"), 1))
        .hasSize(32);

    String id = first.get(0).ensemble();
    assertThat(Groups.extend(first, ensembles(lattice + 515), 1))
        .hasSize(9)
        .startsWith(first.get(0))
        .endsWith(new Group(id, 512, 3));
  }
}
