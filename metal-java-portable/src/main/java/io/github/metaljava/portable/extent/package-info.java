/**
 * Infers how much of each buffer a dispatch is certain to access. It writes the offset of each access, and the conditions
 * for reaching it, as polynomials. Then it picks the thread and the iterations that reach furthest, and the conditions
 * that are left become part of the extent. So a poor pick gives an extent that is too small, and never a wrong one.
 */
package io.github.metaljava.portable.extent;
