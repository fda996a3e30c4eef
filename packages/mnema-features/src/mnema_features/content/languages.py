"""The languages that a pattern may be written in, by ast-grep's names."""

EXTENSIONS = {
    "bash": ".sh .bash",
    "c": ".c .h",
    "cpp": ".cc .cpp .cxx .h .hh .hpp .hxx",
    "csharp": ".cs",
    "css": ".css",
    "dart": ".dart",
    "elixir": ".ex .exs",
    "go": ".go",
    "haskell": ".hs",
    "hcl": ".hcl .tf",
    "html": ".html .htm",
    "java": ".java",
    "javascript": ".js .jsx .mjs .cjs",
    "json": ".json",
    "kotlin": ".kt .kts",
    "lua": ".lua",
    "markdown": ".md",
    "nix": ".nix",
    "php": ".php",
    "python": ".py .pyi .ipynb",
    "ruby": ".rb",
    "rust": ".rs",
    "scala": ".scala .sc",
    "solidity": ".sol",
    "swift": ".swift",
    "tsx": ".tsx",
    "typescript": ".ts .tsx .mts .cts",
    "yaml": ".yaml .yml",
    "zig": ".zig",
}
ALIASES = {"c++": "cpp", "c#": "csharp", "cs": "csharp", "golang": "go", "js": "javascript"}
ALIASES |= {"jsx": "javascript", "kt": "kotlin", "py": "python", "rb": "ruby", "rs": "rust"}
ALIASES |= {"sh": "bash", "terraform": "hcl", "ts": "typescript", "yml": "yaml"}
# The code around a pattern that by itself would be read as something else: a call outside any
# function as a declaration, or a type as a variable.
CONTEXTS = {
    "c": ("void f() {\n", ";\n}"),
    "cpp": ("void f() {\n", ";\n}"),
    "csharp": ("class C { void F() {\n", ";\n} }"),
    "dart": ("void f() {\n", ";\n}"),
    "go": ("func f() {\n", "\n}"),
    "java": ("class C { void f() {\n", ";\n} }"),
    "tsx": ("type T =\n", ";"),
    "typescript": ("type T =\n", ";"),
}


def grammar(language: str, path: str) -> str:
    """The grammar for a file. TypeScript has another for files that may hold markup."""
    has_markup = path.endswith((".tsx", ".jsx", ".js"))
    return "tsx" if language == "typescript" and has_markup else language
