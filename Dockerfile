# Packs what `./mvnw package` built. The base needs Java 17 or later and a POSIX shell.
ARG BASE=eclipse-temurin:17-jre
FROM ${BASE}

COPY distribution/target/afterack/ /opt/afterack/
# Group 0 is for platforms that assign their own user id.
RUN mkdir -p /var/lib/afterack && chown 65532:0 /var/lib/afterack && chmod 0770 /var/lib/afterack
# The launcher's first check writes a class archive for this JVM, which user 65532 could not.
RUN /opt/afterack/bin/afterack check --help >/dev/null

ENV PATH=/opt/afterack/bin:${PATH}
USER 65532:65532
# History goes to afterack-data in here. Nothing else is written outside /tmp.
WORKDIR /var/lib/afterack
VOLUME ["/var/lib/afterack", "/tmp"]
EXPOSE 9480

ENTRYPOINT ["/opt/afterack/bin/afterack"]
CMD ["--help"]
