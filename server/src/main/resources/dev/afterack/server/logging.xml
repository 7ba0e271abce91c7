<configuration>
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="dev.afterack.server.cli.ShutdownNoise"/>
    <encoder class="ch.qos.logback.core.encoder.LayoutWrappingEncoder">
      <layout class="dev.afterack.server.cli.LogLine"/>
    </encoder>
  </appender>
  <logger name="dev.afterack" level="INFO"/>
  <!-- It quotes what a credential plugin printed. -->
  <logger name="io.fabric8" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
