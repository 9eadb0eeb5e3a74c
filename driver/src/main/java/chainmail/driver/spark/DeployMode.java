package chainmail.driver.spark;

/** Where spark-submit has put the driver. Asking loads nothing of Spark. */
public final class DeployMode {
  private DeployMode() {}

  /** On a node, and not where the command was typed. */
  public static boolean isCluster() {
    return System.getProperty("spark.submit.deployMode", "").equals("cluster");
  }

  public static boolean isYarnCluster() {
    return isCluster() && System.getProperty("spark.master", "").equals("yarn");
  }
}
