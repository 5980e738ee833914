export { RegisterPage, ResetPasswordPage } from './CodePages';
export { LoginPage } from './LoginPage';
export { UserCenterPage } from './UserCenterPage';
