/** Offers a study's tables, views and aggregates to Spark SQL. */
package chainmail.driver.sql;
