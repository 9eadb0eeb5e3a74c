/** What all families of quarks share: the interfaces of their operators, and the propagator. */
package chainmail.executor.quark;
