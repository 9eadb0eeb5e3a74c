package chainmail.driver.spark;

import java.io.StringWriter;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Spark's own log on standard error, without the secrets that its exceptions may quote. */
final class SparkLog extends StringWriter {
  private final Redaction redaction;

  private SparkLog(Redaction redaction) {
    this.redaction = redaction;
  }

  static void show(Level level, Redaction redaction) {
    var log = ConfigurationBuilderFactory.newConfigurationBuilder();
    Configurator.reconfigure(log.add(log.newRootLogger(level)).build());
    PatternLayout layout =
        PatternLayout.newBuilder().withPattern("%d{HH:mm:ss} %p %c{1}: %m%n").build();
    Appender appender =
        WriterAppender.createAppender(layout, null, new SparkLog(redaction), "stderr", false, true);
    appender.start();
    LoggerContext.getContext(false).getRootLogger().addAppender(appender);
  }

  /** Log4j flushes after each event. */
  @Override
  public void flush() {
    System.err.print(redaction.text(toString()));
    getBuffer().setLength(0);
  }
}
