/** The form in which faults are told, and the runner that holds Afterack to them. */
@NullMarked
package dev.afterack.samples.scenario;

import org.jspecify.annotations.NullMarked;
