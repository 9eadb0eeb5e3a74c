package chainmail.io.store;

import static java.util.stream.Collectors.groupingBy;

import chainmail.io.BadInputException;
import chainmail.io.table.RowSet;
import chainmail.io.table.Tables;
import chainmail.io.table.Tables.PrunedRow;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Deletes kept fields. The rule is committed first, so after a kill nothing counts on a field that
 * is gone, and the next pruning deletes what is left. Checkpoints and imported files are not its
 * concern.
 */
public final class Pruner {
  /** No trajectory is a multiple of this, so it deletes all fields. */
  public static final int NO_FIELD = Integer.MAX_VALUE;

  private final StoredStudy stored;
  private final Optional<Entry<Pruning>> head;
  private final Pruning pruning;
  private final List<Victim> victims = new ArrayList<>();
  private final Map<String, Long> kept = new HashMap<>();

  /** A field that a rule covers: the new one, or an earlier one that a kill cut short. */
  public record Victim(String ensemble, KeptField field, boolean recorded) {}

  /**
   * Finds what {@code keepEvery} would delete, and changes nothing. Refuses a number that does not
   * suit the fields.
   */
  public Pruner(StoredStudy stored, int keepEvery) throws IOException {
    this.stored = stored;
    StudyFolder folder = stored.folder();
    head = folder.prunings().head();
    Pruning before = head.map(Entry::content).orElse(Pruning.NONE);
    Map<String, Integer> lastSegments = new HashMap<>();
    for (Group group : stored.groups()) {
      int last = folder.segments(group).last();
      lastSegments.put(group.path(), last);
      List<KeptField> present = new ArrayList<>();
      for (Pruning.Fate fate : folder.fields(group, last, before)) {
        if (!fate.pruned()) {
          present.add(fate.field());
        } else if (folder.storage().exists(fate.field().path())) {
          victims.add(new Victim(group.ensemble(), fate.field(), true));
        }
      }
      present.stream()
          .collect(groupingBy(KeptField::chain))
          .values()
          .forEach(chain -> judge(group.ensemble(), chain, keepEvery));
    }
    if (keepEvery != NO_FIELD) {
      requireSurvivors(keepEvery);
    }
    List<Pruning.Rule> rules = new ArrayList<>(before.rules());
    rules.add(new Pruning.Rule(keepEvery, lastSegments));
    pruning = new Pruning(rules);
  }

  /** Thinning must leave every N-th trajectory, so a field may go only if its spacing divides N. */
  private void judge(String ensemble, List<KeptField> chain, int keepEvery) {
    for (int i = 0; i < chain.size(); i++) {
      KeptField field = chain.get(i);
      if (field.trajectory() % keepEvery == 0) {
        kept.merge(ensemble, 1L, Long::sum);
      } else if (keepEvery == NO_FIELD || chain.size() == 1 || keepEvery % spacing(chain, i) == 0) {
        victims.add(new Victim(ensemble, field, false));
      } else {
        throw new BadInputException(
            "--keep-every %s: the fields of %s are kept every %s trajectories; give a multiple of that"
                .formatted(keepEvery, ensemble, spacing(chain, i)));
      }
    }
  }

  /** That of the grid through a field and its nearest neighbour, since save_every may change. */
  private static long spacing(List<KeptField> chain, int i) {
    long here = chain.get(i).trajectory();
    long back = i == 0 ? Long.MAX_VALUE : here - chain.get(i - 1).trajectory();
    long ahead = i + 1 == chain.size() ? Long.MAX_VALUE : chain.get(i + 1).trajectory() - here;
    return BigInteger.valueOf(here).gcd(BigInteger.valueOf(Math.min(back, ahead))).longValue();
  }

  private void requireSurvivors(int keepEvery) {
    for (Victim victim : victims) {
      if (!victim.recorded() && kept(victim.ensemble()) == 0) {
        throw new BadInputException(
            "--keep-every %s: no field of %s lies at a multiple of that, so none would be left; --all deletes all fields"
                .formatted(keepEvery, victim.ensemble()));
      }
    }
  }

  public List<Victim> victims() {
    return victims;
  }

  /** How many of an ensemble's fields stay. */
  public long kept(String ensemble) {
    return kept.getOrDefault(ensemble, 0L);
  }

  public void delete() throws IOException {
    Journal<Pruning> journal = stored.folder().prunings();
    RowSet rows = new RowSet();
    for (Victim victim : victims) {
      if (!victim.recorded()) {
        KeptField field = victim.field();
        rows.add(
            Tables.PRUNED,
            new PrunedRow(stored.id(), victim.ensemble(), field.chain(), field.trajectory()));
      }
    }
    if (head.isPresent()) {
      journal.publish(head.get());
    }
    if (rows.size() > 0 && journal.commit(head, rows, pruning).isEmpty()) {
      throw new IOException("another command got in the way, and nothing was deleted; try again");
    }
    for (Victim victim : victims) {
      stored.folder().storage().delete(victim.field().path());
    }
  }
}
