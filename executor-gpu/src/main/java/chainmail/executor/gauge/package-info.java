/** The gauge action with its force and heat bath, and the momenta of the links. */
package chainmail.executor.gauge;
