package dev.afterack.collector.admin;

import org.jspecify.annotations.Nullable;

/**
 * One HTTP answer.
 *
 * @param body null unless the status is 200
 * @param refusal the start of any other body; it is never shown
 * @param date the header of that name
 */
record Answer<T>(int status, @Nullable T body, String refusal, long bytes, @Nullable String date) {}
