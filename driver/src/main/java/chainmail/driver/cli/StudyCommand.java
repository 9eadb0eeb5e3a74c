package chainmail.driver.cli;

import static java.util.stream.Collectors.joining;

import chainmail.driver.run.RunRequest;
import chainmail.driver.spark.DeployMode;
import chainmail.executor.measure.MeasurementKinds;
import chainmail.io.BadInputException;
import chainmail.io.ensemble.Study;
import chainmail.io.ensemble.StudyReader;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Parameters;

/** A command that takes a study file. */
abstract class StudyCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "STUDY", description = "The study file.")
  Path file;

  @Override
  boolean takesOut() {
    return true;
  }

  @Override
  boolean takesSettings() {
    return true;
  }

  final RunRequest request() {
    Options options = options();
    Study study = new StudyReader(MeasurementKinds.ALL).read(file, options.settings);
    if (DeployMode.isCluster() && !out(study).matches("/.*|\\w+:/.*")) {
      throw new BadInputException(
          "--out: in cluster deploy mode it must be an absolute path or a URI, because the"
              + " driver's working folder does not last");
    }
    List<String> words = spec.root().commandLine().getParseResult().originalArgs();
    String command =
        words.stream()
            .map(options.redaction(words)::word)
            .map(StudyCommand::quoted)
            .collect(joining(" ", "chainmail ", ""));
    return new RunRequest(
        study,
        options.locate(out(study)),
        options.spark(),
        options.device,
        command,
        Version.NUMBER,
        log());
  }

  /** The study's folder, as the user would type it. */
  final String out(Study study) {
    return options().out.orElse("runs/" + study.folderName());
  }

  /** One word of a shell's command line. */
  static String quoted(String word) {
    return word.matches("[\\w./:=,+@%-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
