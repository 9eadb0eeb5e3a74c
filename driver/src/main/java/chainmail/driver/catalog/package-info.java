/** Opens stored studies for reading, and says which sample each committed row belongs to. */
package chainmail.driver.catalog;
