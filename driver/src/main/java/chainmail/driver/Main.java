package chainmail.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import chainmail.driver.cli.Chainmail;
import chainmail.driver.cli.ExitStatus;
import chainmail.driver.spark.DeployMode;
import chainmail.driver.spark.YarnDriver;
import java.io.PrintWriter;

/** The entry point, for the launcher and for spark-submit alike. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    if (DeployMode.isYarnCluster()) {
      YarnDriver.run((o, e) -> Chainmail.execute(o, e, args), out, err, ExitStatus.STOPPED);
      return;
    }
    int status = Chainmail.execute(out, err, args);
    if (status != ExitStatus.DONE) {
      System.exit(status);
    }
  }
}
