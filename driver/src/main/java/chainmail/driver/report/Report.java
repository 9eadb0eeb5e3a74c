package chainmail.driver.report;

import chainmail.driver.analysis.Analyzer;
import chainmail.driver.analysis.Results;
import chainmail.driver.analysis.Studies;
import chainmail.io.ensemble.Study;
import chainmail.io.table.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import scala.Tuple2;

/** One HTML file that needs no network: the page, Apache ECharts and the data as JSON. */
public final class Report {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js";

  private Report() {}

  public static String of(Studies studies) throws IOException {
    Map<String, Double> seconds =
        studies
            .rows(Tables.PROFILE, (study, row) -> new Tuple2<>(row.phase(), row.seconds()))
            .mapToPair(phase -> phase)
            .reduceByKey(Double::sum)
            .collectAsMap();
    return page(
        studies.sources().get(0).study(), Analyzer.portray(studies), new HashMap<>(seconds));
  }

  /** The user's text reaches the page only inside JSON, where no {@code <} can end the script. */
  static String page(Study study, Results results, Map<String, Double> seconds) throws IOException {
    Map<String, String> parts =
        Map.of(
            "style", resource("/report/report.css"),
            "echarts", resource(ECHARTS),
            "charts", resource("/report/charts.js"),
            "page", resource("/report/page.js"),
            "data", ReportData.json(study, results, seconds).replace("<", "\\u003c"));
    return Pattern.compile("\\{\\{(\\w+)}}")
        .matcher(resource("/report/report.html"))
        .replaceAll(placeholder -> Matcher.quoteReplacement(parts.get(placeholder.group(1))));
  }

  private static String resource(String path) throws IOException {
    try (InputStream in = Objects.requireNonNull(Report.class.getResourceAsStream(path), path)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
