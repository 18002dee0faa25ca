export const loginOperations = {};
