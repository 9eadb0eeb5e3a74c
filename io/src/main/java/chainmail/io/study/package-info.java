/** The physics that a study file states: a theory, its update and its measurements. */
package chainmail.io.study;
