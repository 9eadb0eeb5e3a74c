/** The operators, smeared links and forces of naive, asqtad and HISQ quarks. */
package chainmail.executor.staggered;
