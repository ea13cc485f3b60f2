export { HowToConnect } from "./HowToConnect";
export { Browsers, isPhone, TokenRow, Tokens, useTokens } from "./Tokens";
