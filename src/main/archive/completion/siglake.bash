# For bash and zsh, with siglake on the PATH: source this file from ~/.bashrc or ~/.zshrc.
eval "$(siglake completion)"
