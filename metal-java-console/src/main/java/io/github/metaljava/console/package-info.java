/** What the project's command-line programs have in common. */
@NullMarked
package io.github.metaljava.console;

import org.jspecify.annotations.NullMarked;
