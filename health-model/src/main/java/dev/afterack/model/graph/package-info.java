/** Who refers to what on one proxy. One extractor finds the references, and rules walk them. */
@NullMarked
package dev.afterack.model.graph;

import org.jspecify.annotations.NullMarked;
