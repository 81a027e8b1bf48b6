<!-- Cuts libraries down to what the supported platforms use, in target/lib and in the jar. -->
<project default="trim">
  <property name="lib" location="${project.build.directory}/lib"/>
  <property name="nested" location="${project.build.directory}/nested"/>

  <macrodef name="trim">
    <attribute name="group"/>
    <attribute name="artifact"/>
    <attribute name="keep"/>
    <sequential>
      <local name="name"/>
      <basename property="name" file="${@{group}:@{artifact}:jar}"/>
      <zip destfile="${nested}/${name}">
        <zipfileset src="${@{group}:@{artifact}:jar}" includes="META-INF/** LICENSE* @{keep}"/>
      </zip>
      <copy file="${nested}/${name}" tofile="${lib}/@{group}.${name}" overwrite="true"/>
    </sequential>
  </macrodef>

  <target name="trim">
    <dependset>
      <srcfilelist dir="${project.basedir}" files="pom.xml src/main/build/libraries.xml"/>
      <targetfileset dir="${project.build.directory}" includes="nested/*"/>
    </dependset>
    <trim group="org.duckdb" artifact="duckdb_jdbc" keep="**/*.class *.so_linux_* *.so_macos_*"/>
    <trim group="org.xerial" artifact="sqlite-jdbc"
          keep="**/*.class *.properties **/Linux/x86_64/* **/Linux/aarch64/* **/Mac/aarch64/*"/>
    <trim group="org.xerial.snappy" artifact="snappy-java"
          keep="**/*.class **/VERSION **/Linux/x86_64/* **/Linux/aarch64/* **/Mac/aarch64/*"/>
    <trim group="com.github.luben" artifact="zstd-jni"
          keep="**/*.class linux/amd64/* linux/aarch64/* darwin/aarch64/*"/>
    <trim group="net.java.dev.jna" artifact="jna"
          keep="**/*.class **/linux-x86-64/* **/linux-aarch64/* **/darwin-aarch64/*"/>
    <trim group="com.ibm.icu" artifact="icu4j" keep="com/ibm/icu/text/Charset*"/>
    <!-- The types that Parquet's classes name, which the JVM loads to verify those. -->
    <trim group="org.apache.hadoop" artifact="hadoop-client-api"
          keep="org/apache/hadoop/fs/* org/apache/hadoop/fs/statistics/*"/>
    <zip destfile="${project.build.directory}/siglake.jar" update="true" compress="false" keepcompression="true">
      <zipfileset dir="${nested}" prefix="BOOT-INF/lib"/>
    </zip>

    <!-- DuckDB's driver finds its library beside its jar, and need not inflate it at each start. -->
    <unzip src="${org.duckdb:duckdb_jdbc:jar}" dest="${lib}">
      <patternset includes="*.so_linux_* *.so_macos_*"/>
    </unzip>
    <property name="driver" location="${lib}/org.duckdb.duckdb_jdbc-${duckdb.version}.jar"/>
    <delete file="${driver}"/>
    <zip destfile="${driver}">
      <zipfileset src="${org.duckdb:duckdb_jdbc:jar}" excludes="*.so_*"/>
    </zip>
  </target>
</project>
