package chainmail.driver.plan;

import chainmail.io.ensemble.Ensemble;
import chainmail.io.store.ChainState;
import chainmail.io.store.Entry;
import chainmail.io.store.Group;
import chainmail.io.store.Io;
import chainmail.io.store.Journal;
import chainmail.io.store.Segment;
import chainmail.io.store.StudyFolder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** What is committed, from the newest manifest of each group. */
public final class Survey {
  private final Map<String, Map<Group, Segment>> heads = new ConcurrentHashMap<>();

  private Survey() {}

  public static Survey read(StudyFolder folder, List<Group> groups) {
    Survey survey = new Survey();
    groups.parallelStream()
        .forEach(
            group ->
                Io.get(() -> folder.segments(group).head())
                    .map(Entry::content)
                    .ifPresent(head -> survey.put(group, head)));
    return survey;
  }

  /** For reports. Format 1 stored no baselines, so they are looked up in the older manifests. */
  public static Survey withBaselines(StudyFolder folder, List<Group> groups) {
    Survey survey = read(folder, groups);
    groups.parallelStream()
        .forEach(
            group ->
                survey
                    .head(group)
                    .filter(
                        head -> head.chains().stream().anyMatch(chain -> chain.baseline() == null))
                    .ifPresent(
                        head ->
                            survey.put(
                                group, Io.get(() -> addBaselines(folder.segments(group), head)))));
    return survey;
  }

  private static Segment addBaselines(Journal<Segment> journal, Segment head) throws IOException {
    List<ChainState> chains = new ArrayList<>(head.chains());
    for (int number = journal.last(); number >= 0; number--) {
      List<ChainState> older =
          number == 0
              ? Collections.nCopies(chains.size(), ChainState.NEW)
              : journal.read(number).content().chains();
      for (int i = 0; i < chains.size(); i++) {
        ChainState chain = chains.get(i);
        ChainState old = older.get(i);
        if (chain.baseline() == null
            && (old.trajectory() == 0
                || (old.trajectory() < chain.trajectory()
                    && !old.update().equals(chain.update())))) {
          chains.set(i, chain.withBaseline(old.asBaseline()));
        }
      }
    }
    return head.standingStill(chains);
  }

  private void put(Group group, Segment head) {
    heads.computeIfAbsent(group.ensemble(), id -> new ConcurrentHashMap<>()).put(group, head);
  }

  public Optional<Segment> head(Group group) {
    return Optional.ofNullable(headsOf(group.ensemble()).get(group));
  }

  /** By number, the chains that have begun. */
  public SortedMap<Integer, ChainState> chains(String ensemble) {
    SortedMap<Integer, ChainState> chains = new TreeMap<>();
    headsOf(ensemble)
        .forEach(
            (group, head) -> {
              for (int i = 0; i < head.chains().size(); i++) {
                chains.put(group.firstChain() + i, head.chains().get(i));
              }
            });
    return chains;
  }

  /** The highest trajectory of any chain. */
  public long reached(String ensemble) {
    return chains(ensemble).values().stream().mapToLong(ChainState::trajectory).max().orElse(0);
  }

  public Standing standing(Ensemble ensemble) {
    double pace =
        headsOf(ensemble.id()).values().stream()
            .mapToDouble(head -> head.history().secondsPerTrajectory())
            .filter(seconds -> seconds > 0)
            .average()
            .orElse(0);
    long kept =
        headsOf(ensemble.id()).values().stream()
            .mapToLong(head -> head.history().keptFields())
            .sum();
    return new Standing(ensemble, chains(ensemble.id()).headMap(ensemble.chains()), pace, kept);
  }

  private Map<Group, Segment> headsOf(String ensemble) {
    return heads.getOrDefault(ensemble, Map.of());
  }
}
