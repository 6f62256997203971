// What the client needs to show tokens as the server does.
export { FLAGS, ROLES } from '../formats/mention';
export { bare, capitalized, count, grouped, list, visible } from '../text/wording';
