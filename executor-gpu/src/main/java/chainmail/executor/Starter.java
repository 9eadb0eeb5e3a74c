package chainmail.executor;

import chainmail.executor.gauge.Sector;
import chainmail.executor.hmc.Quench;
import chainmail.executor.lattice.Batch;
import chainmail.executor.lattice.ClassicalField;
import chainmail.executor.lattice.LinkTransfer;
import chainmail.executor.lattice.Links;
import chainmail.executor.lattice.Mask;
import chainmail.executor.lattice.RandomSource;
import chainmail.executor.lattice.Streams;
import chainmail.io.field.GaugeField;
import chainmail.io.study.Centre;
import chainmail.io.study.TimeBoundary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Gives chains their first links. Hot starts that need a {@link Quench} wait, to have it together.
 */
final class Starter {
  private final Batch batch;
  private final Links links;
  private final LinkTransfer transfer;
  private final RandomSource random;
  private final Optional<Quench> quench;
  private final Set<Integer> waiting = new TreeSet<>();
  private List<Sector> sectors = List.of();

  Starter(Batch batch, Links links, LinkTransfer transfer, RandomSource random) {
    this.batch = batch;
    this.links = links;
    this.transfer = transfer;
    this.random = random;
    quench =
        new Centre(batch.representative()).isBroken()
            ? Optional.of(new Quench(batch, links))
            : Optional.empty();
  }

  void load(int slot, GaugeField field) {
    batch.profile().run("host to device", () -> transfer.load(slot, field));
    waiting.remove(slot);
  }

  void cold(int slot) {
    load(slot, new ClassicalField(batch.theory(slot)));
  }

  void ordered(int slot) {
    load(slot, sectors().get(slot).appliedTo(new ClassicalField(batch.theory(slot))));
  }

  /**
   * Fixed links leave one right sector, that of the classical field, which the quench then heats.
   */
  void hot(int slot) {
    TimeBoundary time = batch.geometry().boundary();
    if (time != TimeBoundary.PERIODIC) {
      cold(slot);
    }
    if (quench.isEmpty() || !time.fixesUpperEnd()) {
      random.moveTo(Map.of());
      links.randomise(Mask.only(slot), random.stream(Streams.HOT_START));
    }
    if (quench.isPresent()) {
      waiting.add(slot);
    }
  }

  /** Must come before any use of the links. */
  void finish() {
    if (!waiting.isEmpty()) {
      random.moveTo(Map.of());
      batch.profile().run("set-up", () -> quench.orElseThrow().relax(waiting, sectors(), random));
      waiting.clear();
    }
  }

  private List<Sector> sectors() {
    if (sectors.isEmpty()) {
      random.moveTo(Map.of());
      double[][] uniforms = random.uniforms(Streams.START_SECTOR);
      sectors =
          IntStream.range(0, batch.size())
              .mapToObj(slot -> Sector.favouredBy(batch.theory(slot), uniforms[slot]))
              .toList();
    }
    return sectors;
  }
}
