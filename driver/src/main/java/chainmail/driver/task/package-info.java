/** What an executor does with its share of the chains and fields, without knowing of Spark. */
package chainmail.driver.task;
