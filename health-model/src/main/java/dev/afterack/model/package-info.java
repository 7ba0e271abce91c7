/** The words that every module shares: resources, states, findings and assessments. */
@NullMarked
package dev.afterack.model;

import org.jspecify.annotations.NullMarked;
