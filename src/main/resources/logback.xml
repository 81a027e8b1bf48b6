<configuration>
  <!-- Standard output is for results; the log goes to standard error. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="org.siglake" level="INFO"/>
  <!-- A failed start is reported once, in one line, by the command. -->
  <logger name="org.springframework.boot.SpringApplication" level="OFF"/>
  <logger name="org.springframework.boot.diagnostics" level="OFF"/>
  <logger name="org.springframework.boot.web.server.servlet.context" level="ERROR"/>
  <logger name="org.springframework.context" level="ERROR"/>
  <!-- The caller hears of these. -->
  <logger name="org.springframework.web.servlet.PageNotFound" level="ERROR"/>
  <!-- It warns of each retry after a conflict, which is routine. -->
  <logger name="org.apache.iceberg.util.Tasks" level="ERROR"/>
  <!-- After a read has failed, it warns that Iceberg's own reader left a stream unclosed. -->
  <logger name="org.apache.iceberg.aws.s3.S3InputStream" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
