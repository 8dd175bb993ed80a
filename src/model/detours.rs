//! The variables that make the `claude` program bill somebody else.

/// Each sends `claude` to another account or service than the subscription.
const DETOURS: [&str; 11] = [
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_PROFILE",
    "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_GATEWAY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
];

/// The variables that decide who pays; none for the subscription. They are named and not removed, since
/// that would send an employer's code to a personal account.
pub fn detours() -> Vec<&'static str> {
    let is_on = |value: String| !matches!(value.trim().to_lowercase().as_str(), "" | "0" | "false");
    DETOURS.into_iter().filter(|name| std::env::var(name).is_ok_and(is_on)).collect()
}
