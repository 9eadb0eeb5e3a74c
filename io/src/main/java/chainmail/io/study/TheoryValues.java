package chainmail.io.study;

import chainmail.io.config.JsonObject;
import chainmail.io.config.Numbers;
import chainmail.io.config.Section;
import chainmail.io.config.Spelling;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Every value of a theory by its path, such as {@code fermions.1.mass}, with defaults filled in and
 * with both mass and kappa. A path has the same type in all theories.
 */
public record TheoryValues(
    Map<String, Integer> integers, Map<String, Double> reals, Map<String, String> words)
    implements Serializable {

  public TheoryValues {
    integers = Collections.unmodifiableMap(new TreeMap<>(integers));
    reals = Collections.unmodifiableMap(new TreeMap<>(reals));
    words = Collections.unmodifiableMap(new TreeMap<>(words));
  }

  /** The SQL column of a path: fermions_1_mass. */
  public static String column(String path) {
    return path.replace('.', '_');
  }

  public SortedSet<String> paths() {
    SortedSet<String> paths = new TreeSet<>(integers.keySet());
    paths.addAll(reals.keySet());
    paths.addAll(words.keySet());
    return paths;
  }

  /** The number at a path; NaN if this theory has none there. */
  public double number(String path) {
    Integer integer = integers.get(path);
    return integer != null ? integer.doubleValue() : reals.getOrDefault(path, Double.NaN);
  }

  /** The value as a study file would give it; empty if this theory has no such path. */
  public String text(String path) {
    if (reals.containsKey(path)) {
      return Numbers.format(reals.get(path));
    }
    return integers.containsKey(path)
        ? integers.get(path).toString()
        : words.getOrDefault(path, "");
  }

  /** The values of a theory, with the spellings that only the section it was read from has. */
  public static TheoryValues of(Theory theory, Section stated) {
    Collector values = new Collector(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    values.integers.put("colours", theory.colours());
    values.gauge(theory, stated);
    values.boundary(theory.boundary(), stated);
    for (int mu = 0; mu < 4; mu++) {
      String axis = TheoryReader.AXES.get(mu);
      values.integers.put("lattice." + axis, theory.lattice().along(mu));
      if (!theory.fermions().isEmpty()) {
        double theta = theory.theta().get(mu);
        values.reals.put("fermion_boundary." + axis + ".theta", theta);
        values.words.put(
            "fermion_boundary." + axis,
            theta == 0 ? "periodic" : Numbers.same(theta, Math.PI) ? "antiperiodic" : "theta");
      }
    }
    for (int i = 0; i < theory.fermions().size(); i++) {
      values.fermion("fermions." + i + ".", theory.fermions().get(i));
    }
    return new TheoryValues(values.integers, values.reals, values.words);
  }

  /** The spellings from which {@link #of} gives these values again. */
  public JsonObject spellings() {
    JsonObject json = new JsonObject();
    for (String path : List.of("gauge_action", "beta_convention", "boundary.eta", "boundary.nu")) {
      if (!text(path).isEmpty()) {
        json.put(path, text(path));
      }
    }
    return json;
  }

  private record Collector(
      Map<String, Integer> integers, Map<String, Double> reals, Map<String, String> words) {

    void gauge(Theory theory, Section stated) {
      GaugeAction gauge = theory.gauge();
      reals.put("beta", gauge.beta());
      reals.put("c0", gauge.c0());
      reals.put("c1", gauge.c1());
      reals.put("c2", gauge.c2());
      reals.put("u0", theory.u0());
      words.put("beta_convention", GaugeReader.convention(stated));
      GaugeReader.name(stated, gauge).ifPresent(name -> words.put("gauge_action", name));
    }

    void boundary(Boundary boundary, Section stated) {
      words.put("boundary.time", Spelling.of(boundary.time()));
      if (boundary.time() == TimeBoundary.PERIODIC) {
        return;
      }
      reals.put("boundary.cs", boundary.cs());
      reals.put("boundary.ct", boundary.ct());
      reals.put("boundary.ct_prime", boundary.ctPrime());
      reals.put("boundary.cf", boundary.cf());
      reals.put("boundary.cf_prime", boundary.cfPrime());
      reals.put("boundary.ds", boundary.ds());
      reals.put("boundary.zf", boundary.zf());
      list("boundary.phi.", boundary.phi());
      list("boundary.phi_prime.", boundary.phiPrime());
      list("boundary.lambda.", boundary.lambda());
      list("boundary.lambda_prime.", boundary.lambdaPrime());
      Section keys = stated.section("boundary");
      if (keys.has("eta")) {
        reals.put("boundary.eta", keys.number("eta"));
        reals.put("boundary.nu", keys.number("nu", 0));
      }
    }

    void fermion(String prefix, Fermion fermion) {
      words.put(prefix + "action", Spelling.of(fermion.action()));
      words.put(prefix + "representation", Spelling.of(fermion.representation()));
      integers.put(prefix + "flavours", fermion.flavours());
      reals.put(prefix + "mass", fermion.mass());
      reals.put(prefix + "csw", fermion.csw());
      reals.put(prefix + "mu", fermion.mu());
      reals.put(prefix + "diquark_source", fermion.diquarkSource());
      reals.put(prefix + "naik_epsilon", fermion.naikEpsilon());
      if (fermion.family().hasKappa()) {
        reals.put(prefix + "kappa", fermion.kappa());
      }
    }

    private void list(String prefix, List<Double> values) {
      for (int i = 0; i < values.size(); i++) {
        reals.put(prefix + i, values.get(i));
      }
    }
  }
}
