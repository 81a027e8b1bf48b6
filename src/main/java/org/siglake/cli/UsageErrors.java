package org.siglake.cli;

import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a wrong call. It goes into logs, so it repeats nothing that may be a token. */
final class UsageErrors {
  private static final Pattern FLAG = Pattern.compile("--(?:s3-)?[A-Za-z][A-Za-z-]*|-[A-Za-z]");

  private UsageErrors() {}

  /** The searches {@code -healthz} and {@code -Verbose} start as {@code -h} and {@code -V} do. */
  static void refuseAccidentalHelp(ParseResult call) {
    for (ParseResult command = call; command != null; command = command.subcommand()) {
      for (OptionSpec option : command.matchedOptions()) {
        if ((option.usageHelp() || option.versionHelp())
            && !command.unmatched().isEmpty()
            && Collections.disjoint(call.originalArgs(), List.of(option.names()))) {
          throw new ParameterException(
              command.commandSpec().commandLine(),
              "Put -- before an argument that starts with a minus. --help lists the options.");
        }
      }
    }
  }

  static String describe(ParameterException e, String[] arguments) {
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      return describe(unmatched, List.of(arguments));
    }
    String message = String.valueOf(e.getMessage());
    // A flag that lacks its value takes the next flag for it, with whatever is joined to that.
    for (String argument : arguments) {
      Matcher flag = FLAG.matcher(argument);
      if (argument.startsWith("--") && flag.lookingAt()) {
        message = message.replace(argument, flag.group());
      }
    }
    return message.lines().collect(Collectors.joining(" "));
  }

  private static String describe(UnmatchedArgumentException e, List<String> arguments) {
    String first = e.getUnmatched().get(0);
    Matcher flag = FLAG.matcher(first);
    if (flag.lookingAt()) {
      return "Unknown option '%s'. --help lists the options.".formatted(flag.group());
    }
    int position = arguments.lastIndexOf(first) + 1;
    return e.getCommandLine().getParent() == null
        ? "Unknown command '%s'. --help lists the commands.".formatted(first)
        : "Argument %d belongs to no option. Put a value that has spaces in quotes."
            .formatted(position);
  }
}
