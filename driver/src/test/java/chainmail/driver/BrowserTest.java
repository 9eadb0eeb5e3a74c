package chainmail.driver;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The report as Chromium shows it. */
@Tag("slow")
@ExtendWith(SharedScan.Resolver.class)
class BrowserTest {
  private static final String LISTEN =
      "<script>const errors = []; addEventListener('error', e => errors.push(e.message ?? 'a resource'), true);</script>";

  /** Takes every choice of every menu, and then replaces the page with what it saw. */
  private static final String LOOK =
      """
      <script>
      const charts = new Set(), blank = new Set();
      function look() {
        for (const box of document.querySelectorAll('.chart')) {
          const { title, series } = echarts.getInstanceByDom(box).getOption();
          const paths = [...box.querySelectorAll('path')].filter(path => path.getBBox().width > 0);
          const isMap = series[0].type === 'heatmap';
          const painted = isMap
            ? paths.length > series[0].data.length
            : paths.some(path => ['fill', 'stroke'].some(paint => path.getAttribute(paint) === series[0].color));
          (painted ? charts : blank).add(title[0].text + (isMap ? ': map' : ''));
        }
      }
      look();
      for (const menu of document.querySelectorAll('select')) {
        for (const option of menu.options) {
          option.selected = true;
          menu.dispatchEvent(new Event('change'));
          look();
        }
      }
      const seen = {
        errors, charts: [...charts], blank: [...blank], state: document.body.dataset.state,
        heading: document.querySelector('h1').textContent, images: document.images.length, text: document.body.innerText,
      };
      document.documentElement.replaceChildren(`seen[${encodeURIComponent(JSON.stringify(seen))}]`);
      </script>
      """;

  record Seen(
      List<String> errors,
      List<String> charts,
      List<String> blank,
      String state,
      String heading,
      int images,
      String text) {}

  @TempDir Path folder;

  private Seen report(TestStudy study) throws IOException, InterruptedException {
    Invocation.of("report", study.out()).exitsWith(0);
    String page = Files.readString(study.folder().resolve("report.html"));
    String watched = page.replaceFirst("<head>", "<head>" + LISTEN) + LOOK;
    String dump = Tools.chromium(Files.writeString(folder.resolve("watched.html"), watched));
    Matcher json = Pattern.compile("<html[^>]*>seen\\[(.*?)]").matcher(dump);
    assertThat(json.find()).as("the page's scripts ran to their end").isTrue();
    Seen seen = new ObjectMapper().readValue(URLDecoder.decode(json.group(1), UTF_8), Seen.class);
    assertThat(seen.errors()).isEmpty();
    assertThat(seen.state()).isEqualTo("drawn");
    return seen;
  }

  @Test
  void everyChartIsDrawnAndTheNameStaysText(SharedScan scan)
      throws IOException, InterruptedException {
    Seen seen = report(scan.copyIn(folder));

    assertThat(seen.heading()).isEqualTo(SharedScan.NAME);
    assertThat(seen.images()).isZero();
    assertThat(seen.blank()).isEmpty();
    assertThat(seen.charts())
        .contains(
            "plaquette",
            "polyakov_susceptibility",
            "plaquette: history",
            "plaquette: histogram after the cut",
            "plaquette: autocorrelation",
            "t2_energy (flow)",
            "topological_susceptibility (flow) at flow time 0.4",
            "pion_effective_mass (mesons, valence mass 0.2)",
            "seconds by phase");
    assertThat(seen.text())
        .contains(
            "the flow stops at 0.4",
            "shared-bias\tnot checked\tneeds at least 8 chains",
            "hot-and-cold\tpassed")
        .doesNotContain("NaN", "undefined");
  }

  @Test
  void aScanOfTwoParametersAlsoGivesMaps() throws IOException, InterruptedException {
    String grid =
        """
        theory.fermions = [{ action = wilson, flavours = 0, mass = 0 }]
        scan { beta = [1.5, 2.5], "fermions.0.mass" { from = 0, to = 0.8, step = 0.1 } }
        """;
    Seen seen = report(TestStudy.in(folder, "grid", TestStudy.GAUGE + grid).run());

    assertThat(seen.blank()).isEmpty();
    assertThat(seen.charts()).contains("plaquette", "plaquette: map");
  }

  @Test
  void anEmptyStudySaysSo() throws IOException, InterruptedException {
    Seen seen =
        report(
            TestStudy.in(folder, "empty", TestStudy.GAUGE).run("thermalise=0", "trajectories=0"));

    assertThat(seen.text())
        .contains("too few samples", "not checked", "there are no trajectories")
        .doesNotContain("NaN", "undefined");
  }
}
